"""The pages. Views translate HTTP, and leave reading and writing to the layers below."""
