"""The helpers that LeetCode tests call, for datasets that leave them out. Import copies them into a prompt."""

from collections import deque
from typing import Any


class ListNode:
    def __init__(self, val: Any = 0, next: Any = None) -> None:
        self.val, self.next = val, next


class TreeNode:
    def __init__(self, val: Any = 0, left: Any = None, right: Any = None) -> None:
        self.val, self.left, self.right = val, left, right


def list_node(values: Any) -> Any:
    head = None
    for value in reversed(values or []):
        head = ListNode(value, head)
    return head


def is_same_list(first: Any, second: Any) -> bool:
    while first is not None and second is not None and first.val == second.val:
        first, second = first.next, second.next
    return first is None and second is None


def tree_node(values: Any) -> Any:
    nodes = deque(None if value is None else TreeNode(value) for value in values or [None])
    root = nodes.popleft()
    parents = deque([root] if root else [])
    while parents and nodes:
        parent = parents.popleft()
        parent.left = nodes.popleft()
        parent.right = nodes.popleft() if nodes else None
        parents.extend(child for child in (parent.left, parent.right) if child)
    return root


def is_same_tree(first: Any, second: Any) -> bool:
    pairs = [(first, second)]
    while pairs:
        one, other = pairs.pop()
        if one is None and other is None:
            continue
        if one is None or other is None or one.val != other.val:
            return False
        pairs += [(one.left, other.left), (one.right, other.right)]
    return True
