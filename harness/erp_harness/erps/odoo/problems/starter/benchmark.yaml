# yaml-language-server: $schema=benchmark.schema.json
# Every other YAML file in this folder holds problems.
version: 1
fixture: default
role: clerk
