package io.karve.e2e;

import static com.tngtech.archunit.core.domain.JavaModifier.FINAL;
import static com.tngtech.archunit.core.domain.JavaModifier.PRIVATE;
import static com.tngtech.archunit.core.domain.JavaModifier.PROTECTED;
import static com.tngtech.archunit.core.domain.JavaModifier.PUBLIC;
import static com.tngtech.archunit.core.domain.JavaModifier.STATIC;
import static com.tngtech.archunit.core.domain.JavaModifier.SYNTHETIC;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaCodeUnit;
import com.tngtech.archunit.core.domain.JavaConstructor;
import com.tngtech.archunit.core.domain.JavaField;
import com.tngtech.archunit.core.domain.JavaFieldAccess.AccessType;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaMethod;
import com.tngtech.archunit.core.domain.properties.HasAnnotations;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds the classes and members that nothing uses.
 *
 * @param sources each top-level class's text by its name, for uses that leave no trace: constants, patterns, handles
 */
record DeadCode(Map<String, String> sources) {
    /** Jackson reads and writes their types, for other programs. */
    private static final Pattern SERIALIZED = Pattern.compile("io\\.karve\\.(protocol|crds)\\..*");

    private static final Pattern ENTRY = Pattern.compile("main|fuzzer[A-Z]\\w+");

    private static final Set<String> OF_EVERY_ENUM = Set.of("values", "valueOf");

    Stream<String> in(JavaClass type) {
        if (type.getSimpleName().equals("package-info") || type.getModifiers().contains(SYNTHETIC)) {
            return Stream.empty();
        }
        return isUsed(type)
                ? type.getMembers().stream().filter(member -> !isUsed(member)).map(JavaMember::getFullName)
                : Stream.of(type.getName());
    }

    private boolean isUsed(JavaClass type) {
        return type.isAnonymousClass()
                || isManaged(type)
                || type.getMethods().stream().anyMatch(DeadCode::isEntry)
                || type.getAllRawSuperclasses().stream().anyMatch(DeadCode::isUnknown)
                || !type.getDirectDependenciesToSelf().isEmpty()
                || isNamed(type, type.getSimpleName(), 1 + declaredConstructors(type));
    }

    private boolean isUsed(JavaMember member) {
        JavaClass owner = member.getOwner();
        return member.getModifiers().contains(SYNTHETIC)
                || isManaged(member)
                || switch (member) {
                    case JavaField field -> isUsed(field);
                    case JavaMethod method ->
                        isCalled(method) || isEntry(method) || overrides(method) || isImplicit(method);
                    // A class's only one stands or falls with the class.
                    case JavaConstructor constructor ->
                        isCalled(constructor) || owner.getConstructors().size() == 1 || isCanonical(constructor);
                    default -> true;
                }
                || isQuoted(member);
    }

    /** As by a method handle, or as the source of a parameterized test. */
    private boolean isQuoted(JavaMember member) {
        String qualified = member.getOwner().getSimpleName() + "#" + member.getName() + '"';
        return textOf(member.getOwner()).contains('"' + member.getName() + '"')
                || sources.values().stream().anyMatch(text -> text.contains(qualified));
    }

    private boolean isUsed(JavaField field) {
        JavaClass owner = field.getOwner();
        if (field.getAccessesToSelf().stream().anyMatch(use -> use.getAccessType() == AccessType.GET)) {
            return true;
        }
        if (owner.isEnum() && field.getRawType().equals(owner)) {
            return isTable(owner);
        }
        boolean mayBeInlined = field.getModifiers().contains(FINAL)
                && (field.getRawType().isPrimitive() || field.getRawType().isEquivalentTo(String.class));
        return field.getName().equals("serialVersionUID") || (mayBeInlined && isNamed(owner, field.getName(), 1));
    }

    /** Its rows are walked, or looked up by name. */
    private boolean isTable(JavaClass type) {
        return SERIALIZED.matcher(type.getName()).matches()
                || type.getMethods().stream()
                        .anyMatch(method -> OF_EVERY_ENUM.contains(method.getName()) && isCalled(method))
                || isNamed(type, type.getSimpleName() + ".class", 0);
    }

    /** Whether the word stands in the class's own file beyond its declarations, or in another that names the class. */
    private boolean isNamed(JavaClass owner, String word, int declarations) {
        Pattern use = Pattern.compile("\\b" + Pattern.quote(word) + "\\b");
        String own = textOf(owner);
        return use.matcher(own).results().count() > declarations
                || sources.values().stream()
                        .anyMatch(text -> !text.equals(own)
                                && text.contains(owner.getSimpleName())
                                && use.matcher(text).find());
    }

    private String textOf(JavaClass type) {
        return sources.getOrDefault(type.getName().split("\\$", 2)[0], "");
    }

    private static int declaredConstructors(JavaClass type) {
        return type.isRecord()
                ? type.getConstructors().size() - 1
                : type.getConstructors().size();
    }

    private static boolean isCalled(JavaCodeUnit unit) {
        return unit.getAccessesToSelf().stream()
                .anyMatch(use -> !use.getOrigin().equals(unit));
    }

    /** The compiler writes these. A record's component counts in its equality and its JSON, though nothing asks for it. */
    private static boolean isImplicit(JavaMethod method) {
        JavaClass owner = method.getOwner();
        return owner.isEnum()
                ? OF_EVERY_ENUM.contains(method.getName())
                : owner.isRecord()
                        && method.getParameters().isEmpty()
                        && owner.tryGetField(method.getName()).isPresent();
    }

    private static boolean isCanonical(JavaConstructor constructor) {
        JavaClass owner = constructor.getOwner();
        return owner.isRecord()
                && owner.getFields().stream()
                                .filter(field -> !field.getModifiers().contains(STATIC))
                                .count()
                        == constructor.getParameters().size();
    }

    private static boolean overrides(JavaMethod method) {
        JavaClass owner = method.getOwner();
        boolean isOpen = !Collections.disjoint(method.getModifiers(), List.of(PUBLIC, PROTECTED));
        return Collections.disjoint(method.getModifiers(), List.of(STATIC, PRIVATE))
                && Stream.concat(owner.getAllRawSuperclasses().stream(), owner.getAllRawInterfaces().stream())
                        .anyMatch(above -> (isOpen && isUnknown(above))
                                || above.getMethods().stream()
                                        .anyMatch(other -> other.getName().equals(method.getName())
                                                && other.getParameters().size()
                                                        == method.getParameters()
                                                                .size()));
    }

    /** Of a library that only another module has on its class path. */
    private static boolean isUnknown(JavaClass type) {
        return type.getSource().isEmpty();
    }

    /** The JVM calls it, or Jazzer, or a framework. */
    private static boolean isEntry(JavaMethod method) {
        return ENTRY.matcher(method.getName()).matches()
                || isManaged(method)
                || method.getParameters().stream().anyMatch(DeadCode::isManaged);
    }

    /** Quarkus, the operator's SDK, Jackson or JUnit finds it by its annotation. */
    private static boolean isManaged(HasAnnotations<?> element) {
        return element.getAnnotations().stream()
                .anyMatch(annotation -> !annotation.getRawType().getName().matches("(java|org\\.jspecify)\\..*"));
    }
}
