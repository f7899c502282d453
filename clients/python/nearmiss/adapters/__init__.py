"""One module for each framework. Each imports its framework, which this package does not install."""
