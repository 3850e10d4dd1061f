package javascript

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var mongoose = &fw.Framework{
	Name:      "Mongoose",
	Languages: scripts,
	Flows:     mongooseFlows,
	Prelude: `
-- mongoose.ts --
declare class Document { save(options?): Promise<this>; populate(...a): Promise<this>; }
type HydratedDocument<T, Methods> = T & Methods & Document;
declare class Query<R> {
  __value__: R; exec(): Promise<R>; then<U>(f: (result: R) => U): Promise<U>; lean(options?): this; orFail(error?): this; session(s): this;
  select(...a): this; populate(...a): this; where(...a): this; equals(value): this; sort(...a): this; skip(n): this; limit(n): this;
}
interface Model<T, Helpers, Methods> {
  new (values?): HydratedDocument<T, Methods>; hydrate(values): HydratedDocument<T, Methods>;
  create(...a): Promise<HydratedDocument<T, Methods>>; insertMany(...a): Promise<HydratedDocument<T, Methods>[]>; find(...a): Query<HydratedDocument<T, Methods>[]>;
  findOne(...a): Query<HydratedDocument<T, Methods>>; findOneAndUpdate(...a): Query<HydratedDocument<T, Methods>>; findOneAndDelete(...a): Query<HydratedDocument<T, Methods>>;
  findById(...a): Query<HydratedDocument<T, Methods>>; findByIdAndUpdate(...a): Query<HydratedDocument<T, Methods>>; findByIdAndDelete(...a): Query<HydratedDocument<T, Methods>>;
}
declare class Schema<T> {
  __open__: T; methods: this; statics: this; pre(...a): this; post(...a): this; plugin(...a): this; index(...a): this; add(...a): this; set(...a): this;
  method(...a): this; static(...a): this; loadClass(...a): this; virtual(...a); path(...a); eachPath(...a);
}
declare function model<T, Made, Added>(name, schema?: Added, collection?): Model<T, any, Added> & Made & Added;
`,
	Sinks: []fw.Sink{
		{Class: fw.Queries, Modules: "mongoose", Names: "find findOne* findById* create insertOne insertMany bulkWrite bulkSave updateMany replaceOne deleteMany " +
			"count countDocuments estimatedDocumentCount exists distinct aggregate " + mongooseWriters},
		{Class: fw.Queries, Modules: "mongoose", Via: "findOne* findById* create exec", Names: mongooseWriters},
	},
}

// mongooseWriters are the queries that a document has.
const mongooseWriters fw.Words = "save updateOne deleteOne remove"
