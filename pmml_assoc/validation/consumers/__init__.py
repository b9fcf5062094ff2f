"""What each program that reads PMML refuses or gets wrong. The tests prove each claim on the real program."""
