from cascade.cli.main import main

main()
