"""Compares pools of observations. An observation is a pool of one."""
