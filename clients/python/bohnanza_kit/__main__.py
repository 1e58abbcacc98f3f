from bohnanza_kit.cli import main

main()
