package rank

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"vitrine/app/open/loadflags"
	"vitrine/assets/examples"
	"vitrine/engine/cluster"
	"vitrine/engine/cluster/link"
	"vitrine/engine/cluster/session"
	"vitrine/engine/data"
	"vitrine/engine/nbody"
	"vitrine/loaders"
	"vitrine/loaders/connection"
	_ "vitrine/loaders/snapshots" // registers its formats
	_ "vitrine/loaders/volumes"   // registers its formats
)

// BuiltIn is what runs where no snapshot is named.
const BuiltIn = "example:galaxies"

// Settings are the flags that vitrine-rank and `vitrine cluster` share.
type Settings struct {
	Listen  string
	Steps   int // -1 is no limit
	Serial  bool
	Options nbody.Options
	Wait    time.Duration

	load  *loaders.Options
	flags *pflag.FlagSet // those that are passed on as given
}

// AddTo defines the flags.
func (s *Settings) AddTo(flags *pflag.FlagSet) {
	s.flags = pflag.NewFlagSet("", pflag.ContinueOnError)
	s.flags.StringVar(&s.Listen, "listen", link.Loopback, "the `address` at which rank 0 waits for viewers; 0.0.0.0 is every one it has")
	s.flags.IntVar(&s.Steps, "steps", -1, "pause after so many steps; 0 shows the data as loaded")
	s.flags.Lookup("steps").DefValue = "0" // which the help does not show
	s.flags.BoolVar(&s.Serial, "serial", false, "run the stages one after another, not overlapping")
	s.flags.IntVar(&s.Options.Count, "particles", 0, "size of the built-in simulation (default: what suits the device)")
	s.flags.Float64Var(&s.Options.Gravity, "gravity", 0, "the gravitational constant in the snapshot's units (default: inferred)")
	s.flags.DurationVar(&s.Wait, "wait", cluster.UsualPatience, "how long to wait for a "+data.SimulationPrefix+"NAME to appear")
	flags.AddFlagSet(s.flags)
	s.load = loadflags.Add(flags)
	flags.Func(session.OptionsFlag, "the load options, as JSON", func(text string) error { return json.Unmarshal([]byte(text), s.load) })
	for _, name := range []string{session.OptionsFlag, "delimiter", "encoding", "decimal", "date-order", "skip", "header", "footer", "null"} {
		flags.Lookup(name).Hidden = true // only tables take the rest
	}
}

// Check fails on a value that makes no sense.
func (s *Settings) Check() error {
	const leastParticles = 100
	switch count := s.Options.Count; {
	case s.flags.Changed("steps") && s.Steps < 0:
		return errors.New("--steps must not be negative")
	case count != 0 && (count < leastParticles || count > data.MostParticles):
		return fmt.Errorf("--particles must be between %d and %d", leastParticles, data.MostParticles)
	case !(s.Options.Gravity >= 0) || math.IsInf(s.Options.Gravity, 0):
		return errors.New("--gravity must be a positive number")
	case s.Wait < 0:
		return errors.New("--wait must not be negative")
	case s.options() == "":
		return errors.New("--spacing must be numbers")
	case s.Listen == "":
		return errors.New("--listen needs an address")
	}
	return nil
}

// Args spells the flags that were given, to pass them on.
func (s *Settings) Args() (args []string) {
	s.flags.VisitAll(func(flag *pflag.Flag) {
		if flag.Changed {
			args = append(args, "--"+flag.Name+"="+flag.Value.String())
		}
	})
	return append(args, "--"+session.OptionsFlag+"="+s.options())
}

// options is empty where one is NaN.
func (s *Settings) options() string {
	text, _ := json.Marshal(s.load)
	return string(text)
}

func (s *Settings) starter(path string) cluster.Starter {
	if name, live := strings.CutPrefix(path, data.SimulationPrefix); live {
		return cluster.Live(name, s.Wait)
	}
	return cluster.File(path, func(ctx context.Context, first, dims [3]int) (data.Dataset, bool, error) {
		if strings.HasPrefix(path, examples.Prefix) {
			example, err := examples.Open(ctx, path)
			return example, false, err
		}
		brick := loaders.Brick{First: first, Dims: dims}
		dataset, err := loaders.OpenBrick(ctx, *s.load, &brick, path)
		return dataset, brick.Alone, err
	}, s.Options)
}

// Config returns the run of a path. With a file named, others can attach by that, and cleanUp removes it after the run.
func (s *Settings) Config(path, connectionFile string) (config cluster.Config, cleanUp func()) {
	config = cluster.Config{Start: s.starter(path), Options: s.options(), Pacing: cluster.Pacing{Paused: s.Steps == 0, Serial: s.Serial, Steps: s.Steps}}
	var c data.Connection
	if connectionFile != "" {
		config.Serve = func(server *link.Server) (err error) {
			if c, err = server.Listen(s.Listen); err != nil {
				return err
			}
			return connection.Write(connectionFile, c)
		}
	}
	return config, func() { c.RemoveFile(connectionFile) }
}
