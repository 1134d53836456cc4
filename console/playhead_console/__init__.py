"""What people touch: the command line and the web console.

A *command*, in `cli`, parses its arguments, calls the library and prints. A *view*, in `web`, reads the log and returns
a page. The modules beside them hold the work that is neither parsing nor printing.
"""
