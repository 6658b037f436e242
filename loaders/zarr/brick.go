package zarr

import (
	"slices"

	"vitrine/loaders"
)

// window is the part of an array that is read, slowest axis first.
type window struct{ origin, shape []int }

// windowOf returns a brick of the first frame, if the array's last axes are the volume's.
func windowOf(brick *loaders.Brick, shape []int, dims [3]int) (w window, ok bool) {
	if brick == nil || len(shape) < len(dims) {
		return w, false
	}
	w = window{make([]int, len(shape)), slices.Repeat([]int{1}, len(shape))}
	for axis, length := range dims {
		i := len(shape) - 1 - axis
		if w.origin[i], w.shape[i] = brick.First[axis], brick.Dims[axis]; shape[i] != length {
			return w, false
		}
	}
	return w, true
}

// overlap returns the first element of a chunk that lies in the window, and the shape of all that do, or nil for none.
func (w window) overlap(corner, chunk []int) (first, shape []int) {
	first, shape = make([]int, len(chunk)), make([]int, len(chunk))
	for i := range chunk {
		first[i] = max(corner[i], w.origin[i])
		if shape[i] = min(corner[i]+chunk[i], w.origin[i]+w.shape[i]) - first[i]; shape[i] <= 0 {
			return nil, nil
		}
	}
	return first, shape
}

// chunks returns the indexes of the first chunk that reaches into the window, and how many do along each axis.
func (w window) chunks(chunk []int) (first, counts []int) {
	first, counts = make([]int, len(chunk)), make([]int, len(chunk))
	for i, length := range chunk {
		first[i] = w.origin[i] / length
		counts[i] = (w.origin[i]+w.shape[i]-1)/length + 1 - first[i]
	}
	return first, counts
}
