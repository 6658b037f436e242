package tabulate

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"vitrine/engine"
	"vitrine/engine/data"
	"vitrine/engine/query"
	"vitrine/engine/volume"
)

// Voxels describes a frame's voxels as the indexes i, j and k, the world position x, y and z, and value,
// read from the volume's own texture. Rows count along i first.
func Voxels(v *volume.Volume) (query.Borrowed, error) {
	if v.Data.Dims != v.Source.Dims {
		return query.Borrowed{}, errors.New("only some of its voxels fit on the GPU, and a query needs all; crop it first")
	}
	dims, texels := v.Data.Dims, v.Texels()
	sampler, texel := "sampler3D", "@texel(@voxel(ROW)).x"
	switch texels.Format {
	case engine.R8:
		texel = "uint(roundEven(" + texel + " * 255.0))"
	case engine.R16:
		texel = "uint(roundEven(" + texel + " * 65535.0))"
	case engine.R32UI:
		sampler = "usampler3D"
	}
	declared, fetches, args := "", "", engine.Args{}
	for i, brick := range texels.Bricks {
		declared, args[fmt.Sprint("brick", i)] = fmt.Sprintf("%suniform %s @brick%d;\n", declared, sampler, i), brick.Texture
		first := fmt.Sprintf("ivec3(%d, %d, %d)", brick.First[0], brick.First[1], brick.First[2])
		if fetches = fmt.Sprintf("return texelFetch(@brick%d, v - %s, 0); %s", i, first, fetches); i > 0 {
			fetches = fmt.Sprintf("if (all(greaterThanEqual(v, %s))) %s", first, fetches)
		}
	}
	rows := query.Borrowed{
		GLSL: fmt.Sprintf("ivec3 @voxel(uint row) { return ivec3(row %% %du, row / %[1]du %% %du, row / %du); }\n%s%svec4 @texel(ivec3 v) { %s}",
			dims[0], dims[1], dims[0]*dims[1], declared, strings.TrimSuffix(sampler, "sampler3D"), fetches),
		Parts: []query.Part{{Rows: v.Data.Voxels(), Args: args}},
	}
	for axis, name := range []string{"i", "j", "k"} {
		rows.Columns = append(rows.Columns, integer(name, fmt.Sprintf("@voxel(ROW)[%d]", axis), 0, dims[axis]-1))
	}
	for axis, name := range []string{"x", "y", "z"} {
		row := v.Data.Affine.Row(axis)
		rows.Columns = append(rows.Columns, query.Formula{
			Name: name, Type: data.ColumnType{Base: data.ColFloat32},
			GLSL: fmt.Sprintf("float(dot(dvec3(@voxel(ROW)), dvec3(%s, %s, %s)) + %s)", double(row[0]), double(row[1]), double(row[2]), double(row[3])),
		})
	}
	rows.Columns = append(rows.Columns, value(v, texel))
	return rows, nil
}

// value undoes the texture's encoding, and applies the volume's scaling. Integers that have none stay integers.
func value(v *volume.Volume, texel string) query.Formula {
	texels, source := v.Texels(), v.Data
	f, scaled := query.Formula{Name: "value"}, source.Slope != 1 || source.Intercept != 0
	if texels.Format != engine.R32F && !scaled && max(-v.Min, v.Max) < 1<<53 {
		f.Type.Base, f.Least, f.Most = data.ColInt64, int64(v.Min), int64(v.Max)
		f.GLSL = fmt.Sprintf("add(%s, uvec2(%s, 0u))", long(int64(texels.Origin)), texel)
		return narrowed(f)
	}
	if !scaled && texels.Origin == 0 && texels.Gain == 1 {
		f.Type.Base, f.GLSL = data.ColFloat32, texel
		return f
	}
	f.Type.Base = data.ColFloat64
	f.GLSL = fmt.Sprintf("(double(%s) * %s + %s) * %s + %s", texel, double(1/texels.Gain), double(texels.Origin), double(source.Slope), double(source.Intercept))
	return f
}

// double spells a number with all its bits.
func double(x float64) string { return "packDouble2x32(" + long(int64(math.Float64bits(x))) + ")" }
