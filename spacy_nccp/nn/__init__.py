"""The torch modules: encoder, ply network, the ply loop, losses and the int8 path."""
