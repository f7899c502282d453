"""What the tests share. test/clients/python.test.ts starts their server, with small limits and this problem."""

PROBLEM = "client:double"
TESTS = [{"input": "2\n", "output": "4\n"}, {"input": "5\n", "output": "10\n"}]
WITH_PUBLIC = {"inputs": ["2\n", "5\n"], "outputs": ["4\n", "10\n"], "public": [0]}
RIGHT = "Double it.\n```python\nprint(int(input()) * 2)\n```"
HALF_RIGHT = "```python\nprint(int(input()) + 2)\n```"
NO_CODE = "I do not know."
COMPLETIONS = [RIGHT, HALF_RIGHT, NO_CODE]
REWARDS = [1.0, 0.5, 0.0]
