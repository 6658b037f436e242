// Vitrine-rank simulates and renders as one rank of an MPI job.
package main

import (
	"os"
	"runtime"

	"vitrine/app/rank"
)

// version is set by the Makefile.
var version = "development"

// MPI expects to be started on the main thread.
func init() { runtime.LockOSThread() }

func main() { os.Exit(rank.Main(version, os.Args[1:])) }
