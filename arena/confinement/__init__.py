"""Confines a stranger's code with Linux's Landlock and seccomp.

`barriers.confine` confines this process, and `programs.start_program` starts a confined one.
Both take a `Policy`.

landlockpy and seccompy make the kernel's calls. sandlock is not used, because it needs Landlock's
version 6 or else skips the newer rules, and Ubuntu 22.04 and 24.04 have versions 1 and 4.
"""
