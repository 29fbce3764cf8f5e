// Kernellab is a terminal lab for the kernel trick.
package main

import (
	"os"

	"kernellab/internal/cli"
)

func main() { os.Exit(cli.Main()) }
