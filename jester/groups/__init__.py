"""Classes and studies: joining, the projector's screen, and their staff pages."""
