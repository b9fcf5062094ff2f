"""What each program that reads PMML refuses or gets wrong."""
