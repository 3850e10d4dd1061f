package dotnet

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var entityFramework = &fw.Framework{
	Name:      "Entity Framework",
	Languages: csharp,
	Prelude: `
-- Microsoft.EntityFrameworkCore.cs --
class DbContext : IDisposable { public DatabaseFacade Database; public DbSet<T> Set<T>(); } class DatabaseFacade {}
interface IDbContextFactory<T> { T CreateDbContext(); Task<T> CreateDbContextAsync(params object[] a); }
class DbSet<T> : IQueryable<T> { public IQueryable<T> FromSqlRaw(params object[] a); public T Find(params object[] a); public ValueTask<T> FindAsync(params object[] a); }
static class EntityFrameworkQueryableExtensions {
  public static IQueryable<T> AsTracking<T>(this IQueryable<T> s); public static IQueryable<T> AsSplitQuery<T>(this IQueryable<T> s); public static IQueryable<T> AsSingleQuery<T>(this IQueryable<T> s);
  public static IQueryable<T> AsNoTracking<T>(this IQueryable<T> s); public static IQueryable<T> Include<T>(this IQueryable<T> s, Func<T, object> f); public static Task<List<T>> ToListAsync<T>(this IQueryable<T> s, params object[] a); public static Task<T[]> ToArrayAsync<T>(this IQueryable<T> s, params object[] a);
  public static Task<T> FirstAsync<T>(this IQueryable<T> s, Func<T, bool> f = null, object t = null); public static Task<T> FirstOrDefaultAsync<T>(this IQueryable<T> s, Func<T, bool> f = null, object t = null);
  public static Task<T> SingleAsync<T>(this IQueryable<T> s, Func<T, bool> f = null, object t = null); public static Task<T> SingleOrDefaultAsync<T>(this IQueryable<T> s, Func<T, bool> f = null, object t = null);
}
`,
	Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "Microsoft.EntityFrameworkCore", Names: "FromSqlRaw FromSql FromSqlInterpolated ExecuteSqlRaw ExecuteSqlRawAsync ExecuteSql ExecuteSqlAsync SqlQueryRaw"}},
}
