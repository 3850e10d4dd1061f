package dotnet

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var extensions = &fw.Framework{
	Name:      "Microsoft.Extensions",
	Languages: csharp,
	Wirings:   []fw.Wiring{container},
	Prelude: `
-- Microsoft.Extensions.Options.cs --
interface IOptions<T> { T Value; } interface IOptionsSnapshot<T> : IOptions<T> { T Get(string name); } interface IOptionsMonitor<T> { T CurrentValue; T Get(string name); }
-- Microsoft.Extensions.DependencyInjection.cs --
interface IServiceCollection { IServiceProvider BuildServiceProvider(params object[] a); } class ServiceCollection : IServiceCollection {} interface IServiceScope : IDisposable { IServiceProvider ServiceProvider; } interface IServiceScopeFactory { IServiceScope CreateScope(); }
static class ServiceProviderServiceExtensions { public static T GetService<T>(this object p); public static T GetRequiredService<T>(this object p); public static T GetRequiredKeyedService<T>(this object p, object key); public static IEnumerable<T> GetServices<T>(this object p); public static IServiceScope CreateScope(this IServiceProvider p); }
static class ServiceCollectionServiceExtensions {
  public static IServiceCollection AddSingleton(this IServiceCollection s, Func<IServiceProvider, object> f = null, object b = null); public static IServiceCollection AddScoped(this IServiceCollection s, Func<IServiceProvider, object> f = null, object b = null);
  public static IServiceCollection AddTransient(this IServiceCollection s, Func<IServiceProvider, object> f = null, object b = null); public static IServiceCollection Configure<T>(this IServiceCollection s, Action<T> f);
}
`,
}
