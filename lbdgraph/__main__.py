from lbdgraph.cli import main

main()
