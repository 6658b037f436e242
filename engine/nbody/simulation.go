// Package nbody is a self-gravitating particle-mesh simulation on the GPUs of any number of ranks.
// The particles are shared out along a Hilbert curve, and every rank holds the mesh.
package nbody

import (
	"context"
	"maps"
	"slices"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"

	"vitrine/engine"
	"vitrine/engine/data"
	"vitrine/engine/particles"
	"vitrine/internal/mpi"
)

// body is a particle on the GPU.
type body struct {
	position mgl32.Vec3
	mass     float32
	velocity mgl32.Vec3
	radius   float32
	tag      particles.Tag
	_        [3]uint32
}

const (
	bodySize  = int(unsafe.Sizeof(body{}))
	splatSize = int(unsafe.Sizeof(particles.Splat{}))
)

// Simulation is one rank's share of a run. All ranks call its methods together, except Count and Splats.
type Simulation struct {
	Plan Plan
	// Steps and Time tell how far the run is.
	Steps int
	Time  float64
	// Energy is the total for a unit of mass, in the middle of the last step.
	Energy float64

	dev                      *engine.Device
	comm                     *mpi.Comm
	solver                   *solver
	count                    int
	bodies, splats, energies *engine.Buffer
	depositing, advancing    engine.Pace
	router                   mpi.Router[body]
	hostMasses               []uint32
	hostEnergies             []float32
}

// Start shares out the particles, which only rank 0 gives. What it makes lives as long as the device.
func Start(ctx context.Context, dev *engine.Device, comm *mpi.Comm, plan Plan, all []data.Particle) (*Simulation, error) {
	most := min(dev.Limits.Groups*groupSize, dev.Limits.BufferBytes/bodySize)
	pace := engine.Pace{Least: min(4096, most/groupSize*groupSize), Most: most}
	s := &Simulation{Plan: plan, Time: plan.Time, dev: dev, comm: comm, depositing: pace, advancing: pace}
	var err error
	if s.solver, err = newSolver(dev, plan.Mesh.Cells); err != nil {
		return nil, err
	}
	bodies := make([]body, len(all))
	for i, radius := range particles.Radii(all) {
		one := all[i]
		bodies[i] = body{position: one.Position, mass: one.Mass, velocity: one.Velocity, radius: radius, tag: particles.TagOf(i, one.Species)}
	}
	if err := s.upload(s.shareOut(bodies)); err != nil {
		return nil, err
	}
	s.router = mpi.Router[body]{} // rank 0's had room for all
	// A step of no length makes the first splats, and needs no gravity.
	return s, s.advance(ctx, Physics{})
}

func (s *Simulation) upload(bodies []body) error {
	s.count = len(bodies)
	for buffer, size := range map[**engine.Buffer]int{&s.bodies: bodySize, &s.splats: splatSize, &s.energies: 4} {
		if err := s.dev.Reserve(buffer, size*s.count); err != nil {
			return err
		}
	}
	return s.bodies.Write(data.Bytes(bodies))
}

func (s *Simulation) download() ([]body, error) {
	return fetch[body](s.dev, s.bodies, s.count, nil)
}

// Count returns the number of particles on this rank.
func (s *Simulation) Count() int { return s.count }

// Step advances the run.
func (s *Simulation) Step(ctx context.Context, physics Physics) error {
	const stepsBetweenSharing = 64
	if s.comm.Size() > 1 && s.Steps%stepsBetweenSharing == stepsBetweenSharing-1 {
		bodies, err := s.download()
		if err != nil {
			return err
		}
		if err := s.upload(s.shareOut(bodies)); err != nil {
			return err
		}
	}
	if err := s.advance(ctx, physics); err != nil {
		return err
	}
	s.Steps++
	s.Time += physics.TimeStep
	return s.sumEnergy()
}

func (s *Simulation) advance(ctx context.Context, physics Physics) error {
	mesh, moved := s.Plan.Mesh, s.Plan.Drift.Mul(s.Time+physics.TimeStep/2-s.Plan.Time)
	args := engine.Args{
		"Masses": s.solver.masses, "Field": s.solver.field, "cells": mesh.Cells, "cell": mesh.Cell, "corner": mesh.Corner.Add(moved),
		"totalMass": s.Plan.Mass, "timeStep": physics.TimeStep, "strength": s.Plan.Gravity * s.Plan.Mass / mesh.Cell,
		"centre": s.Plan.Centre.Add(moved), "drift": s.Plan.Drift,
	}
	if err := s.solver.masses.Fill(0); err != nil {
		return err
	}
	if err := s.overBodies(ctx, "nbody/deposit.comp", &s.depositing, args); err != nil {
		return err
	}
	if err := s.sumMasses(); err != nil {
		return err
	}
	if physics.TimeStep != 0 {
		const leastSoftening = 0.3 // in cells; with less, a node's own mass swamps the field
		if err := s.solver.solve(ctx, max(physics.Softening/mesh.Cell, leastSoftening)); err != nil {
			return err
		}
	}
	if err := s.solver.overNodes(attachMasses, s.solver.field); err != nil {
		return err
	}
	return s.overBodies(ctx, "nbody/advance.comp", &s.advancing, args)
}

func (s *Simulation) overBodies(ctx context.Context, shader string, pace *engine.Pace, args engine.Args) error {
	program, err := s.dev.Program(engine.ProgramDesc{Compute: shader})
	if err != nil {
		return err
	}
	return s.dev.InPieces(ctx, pace, s.count, func(first, count int) error {
		part := func(b *engine.Buffer, size int) engine.Range { return b.Slice(first*size, count*size) }
		maps.Copy(args, engine.Args{"count": count, "Bodies": part(s.bodies, bodySize), "Splats": part(s.splats, splatSize), "Energies": part(s.energies, 4)})
		return program.Dispatch(engine.Groups(count, groupSize), 1, 1, args)
	})
}

// fetch returns the first values of a buffer, in room if that is large enough.
func fetch[T any](dev *engine.Device, from *engine.Buffer, count int, room []T) ([]T, error) {
	room = slices.Grow(room[:0], count)[:count]
	return room, dev.Download(engine.Download{From: from.Range, Into: data.Bytes(room)})
}

func (s *Simulation) sumMasses() (err error) {
	if s.comm.Size() == 1 {
		return nil
	}
	if s.hostMasses, err = fetch(s.dev, s.solver.masses, product(s.Plan.Mesh.Cells), s.hostMasses); err != nil {
		return err
	}
	s.comm.Meet()
	s.comm.Sum(s.hostMasses)
	return s.solver.masses.Write(data.Bytes(s.hostMasses))
}

func (s *Simulation) sumEnergy() (err error) {
	if s.hostEnergies, err = fetch(s.dev, s.energies, s.count, s.hostEnergies); err != nil {
		return err
	}
	own := 0.0
	for _, energy := range s.hostEnergies {
		own += float64(energy)
	}
	s.comm.Meet()
	s.Energy = 0
	for _, share := range mpi.Allgather(s.comm, own) {
		s.Energy += share
	}
	return nil
}

// Splats returns this rank's particles as they are drawn, in room if that is large enough.
func (s *Simulation) Splats(room []particles.Splat) ([]particles.Splat, error) {
	return fetch(s.dev, s.splats, s.count, room)
}

// Gather returns all particles on rank 0, in the order that they were given in.
func (s *Simulation) Gather() ([]data.Particle, error) {
	bodies, err := s.download()
	if err != nil {
		return nil, err
	}
	s.comm.Meet()
	parts, total := mpi.Consecutive(mpi.Allgather(s.comm, int32(len(bodies))))
	if s.comm.Rank() != 0 {
		mpi.Gatherv(s.comm, bodies, parts)
		return nil, nil
	}
	bodies = slices.Grow(bodies, total-len(bodies))[:total]
	mpi.Gatherv(s.comm, bodies, parts)
	all := make([]data.Particle, total)
	for _, b := range bodies {
		all[b.tag.Index()] = data.Particle{Position: b.position, Mass: b.mass, Velocity: b.velocity, Species: b.tag.Species()}
	}
	return all, nil
}
