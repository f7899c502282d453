"""The tests need NEARMISS_URL and NEARMISS_TOKEN of a server that holds this problem as `client:double`."""

PROBLEM = "client:double"
TESTS = [{"input": "2\n", "output": "4\n"}, {"input": "5\n", "output": "10\n"}]
RIGHT = "Double it.\n```python\nprint(int(input()) * 2)\n```"
HALF_RIGHT = "```python\nprint(int(input()) + 2)\n```"
NO_CODE = "I do not know."
COMPLETIONS = [RIGHT, HALF_RIGHT, NO_CODE]
REWARDS = [1.0, 0.5, 0.0]
