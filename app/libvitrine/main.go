// Libvitrine is package insitu for C, as vitrine.h describes it. Build it with -buildmode=c-shared.
package main

// #include <stdlib.h>
// #include "bridge.h"
import "C"

import (
	"errors"
	"fmt"
	"math"
	"runtime"
	"runtime/cgo"
	"unsafe"

	"vitrine/engine/insitu"
)

func main() {}

// The simulation's cores are its own: left alone, the collector would start a thread for each.
func init() { runtime.GOMAXPROCS(2) }

func status(err error) C.int {
	if err == nil {
		return 0
	}
	text := err.Error()
	C.keep_error((*C.char)(unsafe.Pointer(unsafe.StringData(text))), C.size_t(len(text)))
	return -1
}

// with leaves the error of vitrine_open in place for a simulation that is NULL.
func with(s *C.vitrine, use func(*insitu.Simulation) error) C.int {
	if s == nil {
		return -1
	}
	return status(use(cgo.Handle(s.handle).Value().(*insitu.Simulation)))
}

//export vitrineGoOpen
func vitrineGoOpen(name *C.char, rank, ranks C.int) *C.vitrine {
	simulation, err := insitu.Open(C.GoString(name), int(rank), int(ranks))
	if status(err) != 0 {
		return nil
	}
	s := (*C.vitrine)(C.malloc(C.sizeof_vitrine))
	s.handle = C.uintptr_t(cgo.NewHandle(simulation))
	return s
}

//export vitrineGoClose
func vitrineGoClose(s *C.vitrine) {
	with(s, func(simulation *insitu.Simulation) error {
		simulation.Close()
		cgo.Handle(s.handle).Delete()
		C.free(unsafe.Pointer(s))
		return nil
	})
}

//export vitrineGoWanted
func vitrineGoWanted(s *C.vitrine, step C.int64_t) (wanted C.int) {
	with(s, func(simulation *insitu.Simulation) error {
		if simulation.Wanted(int(step)) {
			wanted = 1
		}
		return nil
	})
	return wanted
}

//export vitrineGoDeclare
func vitrineGoDeclare(s *C.vitrine, name *C.char, variable *C.double, least, greatest C.double) C.int {
	return with(s, func(simulation *insitu.Simulation) error {
		return simulation.Declare(C.GoString(name), (*float64)(variable), float64(least), float64(greatest))
	})
}

//export vitrineGoSteer
func vitrineGoSteer(s *C.vitrine, broadcast C.vitrine_broadcast, context unsafe.Pointer) C.int {
	return with(s, func(simulation *insitu.Simulation) error {
		if broadcast == nil {
			return simulation.Steer(nil)
		}
		return simulation.Steer(func(values []float64) {
			C.call_broadcast(broadcast, (*C.double)(&values[0]), C.int(len(values)), context)
		})
	})
}

//export vitrineGoPublishParticles
func vitrineGoPublishParticles(s *C.vitrine, step C.int64_t, time C.double, p *C.vitrine_particles) C.int {
	return with(s, func(simulation *insitu.Simulation) error {
		if p == nil {
			return errors.New("the particles are NULL")
		}
		var c converter
		particles := insitu.Particles{
			Count: int(p.count), X: c.array(p.x), Y: c.array(p.y), Z: c.array(p.z), VX: c.array(p.vx), VY: c.array(p.vy), VZ: c.array(p.vz),
			Mass: c.array(p.mass), Radius: c.array(p.radius), Density: c.array(p.density), Kind: c.array(p.kind),
		}
		if c.err != nil {
			return c.err
		}
		return simulation.PublishParticles(int(step), float64(time), particles)
	})
}

//export vitrineGoPublishGrid
func vitrineGoPublishGrid(s *C.vitrine, step C.int64_t, time C.double, g *C.vitrine_grid) C.int {
	return with(s, func(simulation *insitu.Simulation) error {
		if g == nil || g.block_count < 0 || g.block_count > 0 && g.blocks == nil {
			return errors.New("the grid or its blocks are NULL, or their count is negative")
		}
		var c converter
		grid := insitu.Grid{Name: C.GoString(g.name), Dims: ints(g.dims)}
		for axis := range grid.Origin {
			grid.Origin[axis], grid.Spacing[axis] = float64(g.origin[axis]), float64(g.spacing[axis])
		}
		for _, b := range unsafe.Slice(g.blocks, g.block_count) {
			grid.Blocks = append(grid.Blocks, insitu.Block{First: ints(b.first), Dims: ints(b.dims), Values: c.array(b.values), Pitch: ints(b.pitch)})
		}
		if c.err != nil {
			return c.err
		}
		return simulation.PublishGrid(int(step), float64(time), grid)
	})
}

func ints(v [3]C.int64_t) [3]int { return [3]int{int(v[0]), int(v[1]), int(v[2])} }

// converter keeps the error of any array that it was given.
type converter struct{ err error }

var arrayTypes = map[C.vitrine_type]func(C.vitrine_array) insitu.Array{
	C.VITRINE_FLOAT: arrayOf[float32], C.VITRINE_DOUBLE: arrayOf[float64],
	C.VITRINE_UINT8: arrayOf[uint8], C.VITRINE_INT8: arrayOf[int8], C.VITRINE_UINT16: arrayOf[uint16], C.VITRINE_INT16: arrayOf[int16],
	C.VITRINE_UINT32: arrayOf[uint32], C.VITRINE_INT32: arrayOf[int32], C.VITRINE_UINT64: arrayOf[uint64], C.VITRINE_INT64: arrayOf[int64],
}

func arrayOf[T insitu.Number](a C.vitrine_array) insitu.Array {
	return insitu.Strided((*T)(a.first), int(a.stride), math.MaxInt) // C does not say how long an array is
}

func (c *converter) array(a C.vitrine_array) insitu.Array {
	if convert := arrayTypes[a._type]; convert != nil {
		return convert(a)
	} else if a.first != nil {
		c.err = fmt.Errorf("an array has the type %d; give it one such as VITRINE_DOUBLE", a._type)
	}
	return insitu.Array{}
}
