- id: pmml-assoc-validate
  name: Validate PMML association models
  description: Checks each changed model's schema, references and numbers, without data.
  entry: pmml-assoc validate
  language: python
  files: (?i)\.pmml(\.gz)?$
  require_serial: true
