"""The rules of memory: a belief's kind, where and how long it holds, and for whom."""
