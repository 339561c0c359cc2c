# The port's queue.
