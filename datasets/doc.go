// Package datasets supplies the data that kernellab works on: seeded
// generators, a few real sets, and readers for tables, workbooks, ARFF and LIBSVM files.
// It also fills, scales, samples and splits them.
//
// [Generate], [Embedded] and [Read] each give a [Set] of finite points. Reading
// also gives a [Schema], which reads further files into the same features. [FromRows]
// and [NewSet] make a set of a program's own values.
//
// A set may hold other kinds of [Data] than dense [Points]: [Sparse] points, [Texts] or a
// kernel [Matrix]. Read gives those only where [ReadOptions] allows them.
package datasets
