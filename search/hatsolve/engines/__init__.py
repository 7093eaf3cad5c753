"""Search methods. Each returns evidence or nothing, and none is trusted."""
