from lexsmith.cli.main import main

main()
