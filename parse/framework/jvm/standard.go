package jvm

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var jdk = &fw.Framework{
	Name:      "Java",
	Languages: both,
	Flows:     jdkFlows,
	Sinks: []fw.Sink{
		{Class: fw.RunsCommand, Modules: "java.lang", Via: "Runtime getRuntime", Names: "exec"},
		{Class: fw.RunsCommand, Modules: "java.lang", Via: ". ProcessBuilder", Names: "ProcessBuilder command"},
		{Class: fw.RunsSQL, Modules: "java.sql javax.sql", Names: "execute executeQuery executeUpdate executeLargeUpdate executeBatch addBatch prepareStatement prepareCall", Text: "0"},
		{Class: fw.RunsCode, Modules: "javax.script", Names: "eval"},
		{Class: fw.RunsCode, Modules: "java.lang", Via: "Class ClassLoader", Names: "forName loadClass defineClass"},
		{Class: fw.RunsCode, Modules: "javax.naming", Names: "lookup"},
		{Class: fw.Deserializes, Modules: "java.io java.beans", Via: "ObjectInputStream ObjectInput XMLDecoder", Names: "readObject readUnshared"},
		{Class: fw.Deserializes, Modules: "javax.xml jakarta.xml", Names: "parse unmarshal createXMLStreamReader"},
		{Class: fw.TouchesFile, Modules: "java.io", Via: fw.Direct, Names: "FileInputStream FileOutputStream FileReader FileWriter RandomAccessFile"},
		{Class: fw.TouchesFile, Modules: "java.io", Via: "File", Names: "delete renameTo createNewFile mkdir mkdirs"},
		{Class: fw.TouchesFile, Modules: "java.nio.file", Via: "Files", Names: "readAllBytes readString readAllLines lines write writeString newInputStream newOutputStream " +
			"newBufferedReader newBufferedWriter copy move delete deleteIfExists createFile createDirectories"},
		{Class: fw.Connects, Modules: "java.net", Names: "openConnection openStream Socket send sendAsync"},
	},
	Reflection: fw.Reflection{
		Inert: "Override Deprecated SuppressWarnings SafeVarargs FunctionalInterface Serial Nullable NonNull Nonnull NotNull CheckReturnValue " +
			"Documented Retention Target Inherited Repeatable Object Enum Record Serializable Cloneable *Exception *Error Throwable",
		Accessors:  "get is set",
		Hooks:      jdkHooks,
		Keepers:    "[A-Z]* add[A-Z]* register* set[A-Z]* subscribe* enqueue accept walkFileTree visit*",
		Containers: "*List *Set *Map *Queue *Deque *Collection Collections Stack Vector *Reference *ThreadLocal *Entry *Exception *Error",
	},
}

var kotlinStandard = &fw.Framework{
	Name:      "Kotlin",
	Languages: kotlin,
	Flows:     kotlinFlows,
	Sinks: []fw.Sink{
		{Class: fw.TouchesFile, Modules: "kotlin.io java.io.File java.nio.file.Path", Via: fw.Direct, Names: "readText readBytes readLines writeText writeBytes appendText appendBytes inputStream " +
			"outputStream bufferedReader bufferedWriter forEachLine useLines copyTo deleteRecursively"},
		{Class: fw.Connects, Modules: "java.net.URL", Via: fw.Direct, Names: "readText readBytes"},
	},
	Reflection: fw.Reflection{
		Inert: "Suppress OptIn Jvm* Throws PublishedApi Experimental* Any Composable",
	},
}
