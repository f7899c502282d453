"""Script tests. A script has a process of its own, and knows the solution's names only as proxies."""
