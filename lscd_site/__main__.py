from lscd_site.cli import main

main()
