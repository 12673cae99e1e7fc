- id: solsum-ci-check
  name: solsum-ci check
  description: Lists missing and wrong NatSpec. Needs no compiler.
  entry: solsum-ci check --force-exclude
  language: python
  types: [solidity]
  require_serial: true
- id: solsum-ci-fix
  name: solsum-ci fix
  description: Writes the missing NatSpec.
  entry: solsum-ci fix --force-exclude
  language: python
  additional_dependencies: [".[all]"]
  types: [solidity]
  require_serial: true
