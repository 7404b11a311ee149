"""Who runs the pipeline: jobs, the built-in runner, and the processes of a node."""
