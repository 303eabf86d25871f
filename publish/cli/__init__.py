"""The commands, the environment that they run in, serving and watching."""
