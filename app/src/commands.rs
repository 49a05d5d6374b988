//! One module for each command: its arguments, and the calls they turn into.

