// Package datasets supplies the points that kernellab works on: seeded
// generators, a few real sets, and readers for tables and LIBSVM files. It also
// scales, samples and splits them.
//
// [Generate], [Embedded] and [Read] each give a [Set] of finite points. Reading
// also gives a [Schema], which reads further files into the same features.
package datasets
