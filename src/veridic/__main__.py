from veridic.cli import main

main()
