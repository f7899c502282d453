import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.StringWriter;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URI;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/**
 * A javac that stays warm in the jail. It opens no file of the scratch folder, and runs none of what it compiles.
 *
 * <p>A request is a line of NAME:SOURCE words. The answer is "ok MAIN NAME:CLASS..." or "error MESSAGE", and then a line
 * that says "null". Sources, classes and the message are in base64.
 */
public class Compiler {
  // Inline concatenation spares each program the JVM's slow start-up of invokedynamic.
  private static final List<String> OPTIONS =
      List.of("-proc:none", "-nowarn", "-Xlint:none", "-Xmaxerrs", "20", "-XDstringConcat=inline");
  private static final JavaCompiler JAVAC = ToolProvider.getSystemJavaCompiler();

  public static void main(String[] args) throws IOException {
    StandardJavaFileManager library = JAVAC.getStandardFileManager(null, null, UTF_8);
    library.setLocation(StandardLocation.CLASS_PATH, List.of());
    BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line; (line = requests.readLine()) != null; ) {
      System.out.print(answer(line, library) + "\nnull\n");
      System.out.flush();
    }
  }

  private static String answer(String request, JavaFileManager library) {
    List<JavaFileObject> sources = new ArrayList<>();
    for (String word : request.split(" ")) {
      String[] parts = word.split(":", 2);
      sources.add(source(parts[0], new String(Base64.getDecoder().decode(parts[1]), UTF_8)));
    }
    Classes classes = new Classes();
    StringWriter messages = new StringWriter();
    try {
      if (!JAVAC.getTask(messages, classes.collect(library), null, OPTIONS, null, sources).call()) {
        return error(messages.toString());
      }
      Optional<String> main = classes.findMain();
      return main.isEmpty() ? error("error: no class has a main method") : "ok " + main.get() + classes.words();
    } catch (RuntimeException | LinkageError | StackOverflowError refusal) {
      return error("error: " + refusal);
    }
  }

  private static String error(String message) {
    return "error " + Base64.getEncoder().encodeToString(message.getBytes(UTF_8));
  }

  private static JavaFileObject source(String name, String code) {
    return new SimpleJavaFileObject(URI.create("source:///" + name), JavaFileObject.Kind.SOURCE) {
      @Override
      public CharSequence getCharContent(boolean ignoreEncodingErrors) {
        return code;
      }

      @Override
      public String getName() {
        return name;
      }

      /** A public class may have any name. */
      @Override
      public boolean isNameCompatible(String simpleName, Kind kind) {
        return !simpleName.endsWith("-info");
      }
    };
  }

  /** The classes of one program. They are loaded to look for main, but never initialised. */
  private static class Classes extends ClassLoader {
    private final Map<String, ByteArrayOutputStream> files = new LinkedHashMap<>();

    Classes() {
      super(getPlatformClassLoader());
    }

    JavaFileManager collect(JavaFileManager library) {
      return new ForwardingJavaFileManager<>(library) {
        @Override
        public JavaFileObject getJavaFileForOutput(Location at, String name, JavaFileObject.Kind kind, FileObject of) {
          return new SimpleJavaFileObject(URI.create("class:///" + files.size()), kind) {
            @Override
            public OutputStream openOutputStream() {
              return files.computeIfAbsent(name, absent -> new ByteArrayOutputStream());
            }
          };
        }
      };
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
      if (!files.containsKey(name)) throw new ClassNotFoundException(name);
      byte[] bytes = files.get(name).toByteArray();
      return defineClass(name, bytes, 0, bytes.length);
    }

    /** Of several classes with a main, an outer one wins, then a public one, then one called Main, then the first. */
    Optional<String> findMain() {
      Comparator<Class<?>> order =
          Comparator.<Class<?>, Boolean>comparing(type -> type.getEnclosingClass() != null)
              .thenComparing(type -> !Modifier.isPublic(type.getModifiers()))
              .thenComparing(type -> !type.getSimpleName().equals("Main"));
      return files.keySet().stream()
          .<Class<?>>map(name -> Class.forName(getUnnamedModule(), name))
          .filter(type -> type != null && Arrays.stream(type.getDeclaredMethods()).anyMatch(Classes::isMain))
          .min(order)
          .map(Class::getName);
    }

    private static boolean isMain(Method method) {
      if (!method.getName().equals("main") || method.getReturnType() != void.class) return false;
      boolean takesArguments = Arrays.equals(method.getParameterTypes(), new Class<?>[] {String[].class});
      // From Java 25, main need not be static, nor take arguments.
      if (Runtime.version().feature() >= 25) return takesArguments || method.getParameterCount() == 0;
      return takesArguments && Modifier.isStatic(method.getModifiers());
    }

    String words() {
      StringBuilder words = new StringBuilder();
      files.forEach((name, file) -> words.append(" " + name + ":" + Base64.getEncoder().encodeToString(file.toByteArray())));
      return words.toString();
    }
  }
}
