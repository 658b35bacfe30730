"""The order of the steps of each operation. The rules are in the packages below."""
