"""The isolated run: the suite in one process, and the work in another that holds no test.

The suite's process trusts nothing that it is sent. It builds values only from a closed set of types, runs
none of the work's code, and lets the work touch only what a test has handed over.
"""
