from ptoverify.cli.main import main

main()
