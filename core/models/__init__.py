"""Downloads, prepares and stores the neural networks."""
