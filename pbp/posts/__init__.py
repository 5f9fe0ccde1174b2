"""Reading and writing the text of posts: lines, proofs, the check and paste forms. Pure."""
