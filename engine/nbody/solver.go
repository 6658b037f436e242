package nbody

import (
	"context"

	"vitrine/engine"
)

const groupSize = 64

// solver finds the potential of the masses on a mesh that stands alone in space, by Hockney's zero-padded convolution.
type solver struct {
	dev   *engine.Device
	cells [3]int
	// masses holds a fixed-point number a node, and field the potential's depth and the mass as floats.
	masses, field *engine.Buffer
	// These are complex, and padded. spectrum is the transform of the potential of a unit mass at softening.
	work, between, spectrum *engine.Buffer
	softening               float64
}

func product(v [3]int) int { return v[0] * v[1] * v[2] }

func newSolver(dev *engine.Device, cells [3]int) (*solver, error) {
	s, nodes := &solver{dev: dev, cells: cells}, product(cells)
	for buffer, bytes := range map[**engine.Buffer]int{&s.masses: 4, &s.field: 8, &s.work: 64, &s.between: 64, &s.spectrum: 64} {
		if err := dev.Reserve(buffer, bytes*nodes); err != nil {
			return nil, err
		}
	}
	return s, s.field.Fill(0)
}

// The stages of nodes.comp.
const (
	fillKernel = iota
	fillMasses
	attachMasses
)

func (s *solver) overNodes(stage int, to *engine.Buffer) error {
	program, err := s.dev.Program(engine.ProgramDesc{Compute: "nbody/nodes.comp", Defines: map[string]any{"STAGE": stage}})
	if err != nil {
		return err
	}
	return program.Dispatch(to.Size()/8/groupSize/s.cells[2], s.cells[2], 1, engine.Args{"To": to, "Masses": s.masses, "cells": s.cells, "softening": s.softening})
}

// solve fills the field from the masses. The softening is in cells.
func (s *solver) solve(ctx context.Context, softening float64) error {
	n := s.cells
	padded := [3]int{2 * n[0], 2 * n[1], 2 * n[2]}
	half := n[0] + 1 // the transform of real values mirrors itself beyond this
	if s.softening != softening {
		s.softening = softening
		if err := s.overNodes(fillKernel, s.spectrum); err != nil {
			return err
		}
		for axis := range 3 {
			if err := s.transform(ctx, sweep{axis: axis, lines: padded, given: padded[axis], wanted: padded[axis], from: s.spectrum, to: s.spectrum}); err != nil {
				return err
			}
		}
	}
	if err := s.overNodes(fillMasses, s.field); err != nil {
		return err
	}
	for _, sw := range []sweep{
		{axis: 0, lines: n, given: n[0], wanted: half, from: s.field, to: s.work},
		{axis: 1, lines: [3]int{half, 0, n[2]}, given: n[1], wanted: padded[1], from: s.work, to: s.work},
		{axis: 2, lines: [3]int{half, padded[1], 0}, given: n[2], wanted: padded[2], from: s.work, to: s.work},
		{axis: 2, lines: [3]int{half, padded[1], 0}, given: padded[2], wanted: n[2], from: s.work, to: s.work, filter: true},
		{axis: 1, lines: [3]int{half, 0, n[2]}, given: padded[1], wanted: n[1], from: s.work, to: s.work},
		{axis: 0, lines: n, given: half, wanted: n[0], from: s.work, to: s.field, mirrored: true},
	} {
		if err := s.transform(ctx, sw); err != nil {
			return err
		}
	}
	return nil
}

// sweep is the transform of all lines along an axis; lines gives their number on the other two. See fourier.comp.
type sweep struct {
	axis             int
	lines            [3]int
	given, wanted    int
	from, to         *engine.Buffer
	filter, mirrored bool
}

// radixes splits each length of a padded line into two passes.
var radixes = map[int][2]int{32: {8, 4}, 64: {8, 8}, 128: {8, 16}, 256: {16, 16}}

func (s *solver) transform(ctx context.Context, sw sweep) error {
	period := 2 * s.cells[sw.axis]
	first, second := sw, sw
	first.to, first.wanted = s.between, period
	second.from, second.given, second.filter, second.mirrored = s.between, period, false, false
	if err := s.pass(ctx, first, radixes[period][0], 1); err != nil {
		return err
	}
	return s.pass(ctx, second, radixes[period][1], radixes[period][0])
}

func (s *solver) pass(ctx context.Context, sw sweep, radix, done int) error {
	defines := map[string]any{"RADIX": radix, "FILTER": 0}
	if sw.filter {
		defines["FILTER"] = 1
	}
	program, err := s.dev.Program(engine.ProgramDesc{Compute: "nbody/fourier.comp", Defines: defines})
	if err != nil {
		return err
	}
	period, threads, along := 2*s.cells[sw.axis], sw.lines, [3]int{}
	threads[sw.axis], along[sw.axis] = period/radix, 1
	err = program.Dispatch(engine.Groups(product(threads), groupSize), 1, 1, engine.Args{
		"From": sw.from, "To": sw.to, "Spectrum": s.spectrum, "fromSteps": s.steps(sw.from), "toSteps": s.steps(sw.to),
		"threads": threads, "along": along, "period": period, "done": done, "given": sw.given, "wanted": sw.wanted, "mirrored": sw.mirrored,
	})
	if err != nil {
		return err
	}
	return s.dev.Yield(ctx)
}

func (s *solver) steps(grid *engine.Buffer) [3]int {
	if grid == s.field {
		return [3]int{1, s.cells[0], s.cells[0] * s.cells[1]}
	}
	return [3]int{1, 2 * s.cells[0], 4 * s.cells[0] * s.cells[1]}
}
