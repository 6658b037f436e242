// Package rank is the program vitrine-rank, which runs on every rank of a job. It links no window system and no database.
package rank

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"vitrine/engine/cluster"
	"vitrine/engine/cluster/link"
	"vitrine/engine/cluster/session"
	"vitrine/engine/data"
	"vitrine/internal/egl"
	"vitrine/internal/format"
	"vitrine/internal/mpi"
)

// ConnectionFile returns the name of this process's connection file where the user gives none.
func ConnectionFile() string { return fmt.Sprintf("vitrine-run-%d.json", os.Getpid()) }

// Main runs the program, and returns its exit status: 0 done, 1 failed, 2 wrong usage.
func Main(version string, args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	cmd := &cobra.Command{
		Use:   session.RankProgram + " [PATH]",
		Short: "Render, and simulate, as one rank of an MPI job",
		Long: "Start it with mpirun or srun. It shows a volume, runs a Tipsy or Gadget snapshot or " + BuiltIn + ",\n" +
			"or attaches to your own " + data.SimulationPrefix + "NAME. Rank 0 writes a connection file; open that in Vitrine to watch and steer.",
		Example: "  mpirun -n 8 vitrine-rank snapshot_042 --connection run.json --listen 0.0.0.0\n" +
			"  mpirun --map-by ppr:1:node vitrine-rank simulation:heat --connection run.json",
		Args: cobra.MaximumNArgs(1), Version: version, SilenceErrors: true, SilenceUsage: true,
	}
	var settings Settings
	settings.AddTo(cmd.Flags())
	file := cmd.Flags().String("connection", "", "the connection `file` to write (default vitrine-run-PID.json)")
	workload := cmd.Flags().String("bench", "", "time a `workload` instead, as vitrine bench does: composite-full or composite-quarter")
	status := 2
	cmd.RunE = func(_ *cobra.Command, paths []string) error {
		if err := settings.Check(); err != nil {
			return err
		}
		status = 1
		world, err := join()
		switch {
		case err != nil:
		case *workload != "":
			err = benchComposite(world, *workload, os.Stdout)
		default:
			err = run(ctx, world, &settings, append(paths, BuiltIn)[0], *file)
		}
		if err == nil {
			world.Finalize()
		}
		return err
	}
	// Left to itself NVIDIA's driver spins while it waits for the GPU, on cores that the other stages need.
	if _, chosen := os.LookupEnv("__GL_YIELD"); !chosen {
		_ = os.Setenv("__GL_YIELD", "USLEEP") // the name is valid
	}
	cmd.SetArgs(args)
	if err := cmd.Execute(); err != nil {
		fmt.Fprintf(os.Stderr, "%s: %s\n", session.RankProgram, strings.ReplaceAll(err.Error(), "\n", " "))
		return status
	}
	return 0
}

// join enters the job, and picks this rank's GPU.
func join() (*mpi.Comm, error) {
	if err := mpi.Shield(); err != nil {
		return nil, err
	}
	world, err := mpi.Init()
	if err == nil {
		egl.TakeSeat(world.Seat())
	}
	return world, err
}

func run(ctx context.Context, world *mpi.Comm, settings *Settings, path, file string) error {
	if file == "" {
		file = ConnectionFile()
	}
	if world.Rank() == 0 {
		AnnounceWait(os.Stderr, path)
	}
	config, cleanUp := settings.Config(path, file)
	defer cleanUp()
	serve := config.Serve
	config.Serve = func(server *link.Server) error {
		err := serve(server)
		if err == nil {
			Announce(os.Stderr, world.Size(), file)
		}
		return err
	}
	return cluster.Run(ctx, world, config)
}

// AnnounceWait explains the silence until a user's simulation has published a step.
func AnnounceWait(w io.Writer, path string) {
	if strings.HasPrefix(path, data.SimulationPrefix) {
		fmt.Fprintf(w, "Waiting for the next step of %s\n", path)
	}
}

// Announce tells the user how to attach.
func Announce(w io.Writer, ranks int, connectionFile string) {
	fmt.Fprintf(w, "Running on %s. To watch and steer: vitrine %s\n", format.Plural(ranks, "rank"), connectionFile)
}
