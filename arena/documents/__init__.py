"""The shape of all the JSON: the commands' `--format json`, the published files and the API.

A released field is never removed or renamed. The API's fields have descriptions, for `/openapi.json`.
"""
