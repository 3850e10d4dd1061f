package javascript

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var typeORM = &fw.Framework{
	Name:       "TypeORM",
	Languages:  scripts,
	Flows:      typeORMFlows,
	Reflection: fw.Reflection{Hooks: typeORMHooks},
	Prelude: `
-- typeorm.ts --
type Entity<T> = new (...a) => T;
declare class Repository<T> {
  manager: EntityManager; extend<C>(custom: C): Repository<T> & C; createQueryBuilder(...a): SelectQueryBuilder<T>;
  create(...a): T; merge(...a): T; preload(...a): Promise<T>; save<E>(entity: E, options?): Promise<E & T>; remove<E>(entity: E, options?): Promise<E>;
  find(...a): Promise<T[]>; findBy(...a): Promise<T[]>; findByIds(...a): Promise<T[]>; findAndCount(...a): Promise<[T[], number]>; findAndCountBy(...a): Promise<[T[], number]>;
  findOne(...a): Promise<T>; findOneBy(...a): Promise<T>; findOneOrFail(...a): Promise<T>; findOneByOrFail(...a): Promise<T>;
}
declare class TreeRepository<T> extends Repository<T> {}
declare class MongoRepository<T> extends Repository<T> {}
declare class SelectQueryBuilder<T> {
  select(...a): this; addSelect(...a): this; where(...a): this; andWhere(...a): this; orWhere(...a): this; whereInIds(...a): this; having(...a): this;
  innerJoin(...a): this; leftJoin(...a): this; innerJoinAndSelect(...a): this; leftJoinAndSelect(...a): this; distinct(...a): this; withDeleted(): this;
  groupBy(...a): this; orderBy(...a): this; addOrderBy(...a): this; skip(n): this; take(n): this; limit(n): this; offset(n): this;
  setParameter(...a): this; setParameters(all): this; setLock(...a): this; cache(...a): this; clone(): this; from<E>(entity: Entity<E>, alias?): SelectQueryBuilder<E>;
  getOne(): Promise<T>; getOneOrFail(): Promise<T>; getMany(): Promise<T[]>; getManyAndCount(): Promise<[T[], number]>;
}
declare class EntityManager {
  getRepository<T>(entity: Entity<T>): Repository<T>; withRepository<R>(repository: R): R; createQueryBuilder<T>(entity?: Entity<T>, alias?): SelectQueryBuilder<T>;
  transaction<R>(run: (manager: EntityManager) => R): R; transaction<R>(level, run: (manager: EntityManager) => R): R;
  create<T>(entity: Entity<T>, ...a): T; save<E>(entity: E): Promise<E>; save<T>(entity: Entity<T>, values, options?): Promise<T>;
  find<T>(entity: Entity<T>, ...a): Promise<T[]>; findBy<T>(entity: Entity<T>, ...a): Promise<T[]>; findOne<T>(entity: Entity<T>, ...a): Promise<T>;
  findOneBy<T>(entity: Entity<T>, ...a): Promise<T>; findOneOrFail<T>(entity: Entity<T>, ...a): Promise<T>; findOneByOrFail<T>(entity: Entity<T>, ...a): Promise<T>;
}
interface QueryRunner { manager: EntityManager; }
declare class DataSource {
  manager: EntityManager; initialize(): Promise<this>; createQueryRunner(mode?): QueryRunner; getRepository<T>(entity: Entity<T>): Repository<T>;
  createQueryBuilder<T>(entity?: Entity<T>, alias?): SelectQueryBuilder<T>;
  transaction<R>(run: (manager: EntityManager) => R): R; transaction<R>(level, run: (manager: EntityManager) => R): R;
}
declare class Connection extends DataSource {}
declare class BaseEntity {
  static create(...a): this; static createQueryBuilder(alias?): SelectQueryBuilder<this>; static find(...a): Promise<this[]>; static findBy(...a): Promise<this[]>;
  static findOne(...a): Promise<this>; static findOneBy(...a): Promise<this>; static findOneOrFail(...a): Promise<this>; static findOneByOrFail(...a): Promise<this>;
  save(options?): Promise<this>;
}
declare function getRepository<T>(entity: Entity<T>): Repository<T>;
declare function getCustomRepository<R>(repository: Entity<R>): R;
declare function getManager(name?): EntityManager;
declare function getConnection(name?): Connection;
`,
	Sinks: []fw.Sink{
		{Class: fw.RunsSQL, Modules: "typeorm", Names: "query", Text: "0"},
		{Class: fw.RunsSQL, Modules: "typeorm", Names: "where andWhere orWhere having andHaving orHaving select addSelect groupBy addGroupBy orderBy addOrderBy", Text: "0", If: fw.Spliced},
		{Class: fw.RunsSQL, Modules: "typeorm", Names: "innerJoin leftJoin innerJoinAndSelect leftJoinAndSelect", Text: "2", If: fw.Spliced},
		{Class: fw.Queries, Modules: "typeorm", Via: "*Repository EntityManager BaseEntity", Names: "find* count countBy exists existsBy exist sum average minimum maximum " +
			"preload save insert update upsert delete remove softDelete softRemove restore recover increment decrement clear reload"},
		{Class: fw.Queries, Modules: "typeorm", Names: "getOne getOneOrFail getMany getManyAndCount getCount getExists getRawOne getRawMany getRawAndEntities execute"},
	},
}
