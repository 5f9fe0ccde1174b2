"""Finding what a reply's sender has just written, apart from quotes and signatures."""
