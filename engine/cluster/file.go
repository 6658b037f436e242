package cluster

import (
	"context"
	"fmt"

	"vitrine/engine"
	"vitrine/engine/cluster/link"
	"vitrine/engine/data"
	"vitrine/engine/nbody"
	"vitrine/internal/mpi"
)

// Opener reads a dataset. Of a volume it reads just the first frame's voxels in a box, which may be empty, where the format
// allows. It then reports alone, and the volume has the shape of the whole and the samples of the box.
type Opener func(ctx context.Context, first, dims [3]int) (dataset data.Dataset, alone bool, err error)

// File returns the Starter of what a file holds: a volume is shown, and a snapshot is simulated.
// A volume that can only be read whole is read by rank 0, which deals out the bricks.
func File(name string, open Opener, opts nbody.Options) Starter {
	return func(ctx context.Context, dev *engine.Device, comm *mpi.Comm) (_ Source, err error) {
		var found struct {
			Header *data.Volume
			Alone  bool
		}
		var dataset data.Dataset
		var blocks []block
		if comm.Rank() == 0 {
			if dataset, found.Alone, err = open(ctx, [3]int{}, [3]int{}); err != nil {
				return nil, err
			}
			switch content := dataset.(type) {
			case *data.Particles:
			case *data.Volume:
				if found.Header = new(*content); !found.Alone {
					blocks = []block{{extent{Dims: content.Dims}, content.Frame(0)}}
				}
				found.Header.Samples = nil
			default:
				return nil, fmt.Errorf("%s: it is no volume or particle snapshot; name one, or example:galaxies", name)
			}
		}
		comm.Meet()
		if err := mpi.Broadcast(comm, &found); err != nil {
			return nil, err
		}
		if found.Header == nil {
			return Gravity(name, func(context.Context) (*data.Particles, error) { return dataset.(*data.Particles), nil }, opts)(ctx, dev, comm)
		}
		s := &still{name: name, piece: newGridPiece(*found.Header, blocks)}
		if found.Alone {
			err = s.read(ctx, open, found.Header, comm)
		}
		return s, err
	}
}

// still is a volume as a Source.
type still struct {
	name  string
	piece *gridPiece
}

func (s *still) read(ctx context.Context, open Opener, header *data.Volume, comm *mpi.Comm) error {
	want := newBricking(s.piece.whole.Dims, comm.Nodes()...).held(comm.Rank())
	stored := want.within(extent{Dims: header.Dims}) // less, if it is a single layer
	dataset, alone, err := open(ctx, stored.First, stored.Dims)
	if err != nil {
		return err
	}
	v, ok := dataset.(*data.Volume)
	if !ok || !alone || v.Dims != header.Dims || v.Type != header.Type {
		return fmt.Errorf("%s: it is not the volume that rank 0 read; give all nodes the same file", s.name)
	}
	if s.piece = newGridPiece(*header, []block{{stored, v.Samples}}); stored == want && !s.piece.grid.Flat() {
		s.piece.brick = &s.piece.blocks[0]
	}
	return nil
}

func (s *still) About() link.About {
	about := s.piece.about()
	about.Source, about.Origin = s.name, link.Still
	return about
}

func (s *still) Progress() link.Progress { return link.Progress{} }
func (s *still) Publish() (Share, error) { return s.piece, nil }
